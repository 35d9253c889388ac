# make test-engines   holds real Spark and DuckDB to the local engine, and Parquet files to pyarrow.
#                     ONLY='duckdb*' or ONLY='parquet*' picks tests by name.
#                     SEEDS='100 50' tries 50 seeds of random expressions, from 100 on.
ENGINES ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mapwright-engines

.PHONY: test-engines
test-engines:
	@scripts/packages install build test
	@scripts/engines '$(ENGINES)'
	@$(MAKE) $(JOBS) program $(BUILD)/tests/engines/differential $(BUILD)/tests/engines/random_expressions \
	    $(BUILD)/tests/io/round_trip_test $(BUILD)/tests/io/source_file_test
	@case parquet_round_trip in $(or $(ONLY),*)) MAPWRIGHT_DUCKDB='$(ENGINES)/lib/libduckdb.so' \
	    LD_PRELOAD='$(ENGINES)/lib/libstdc++.so.6' $(BUILD)/tests/io/round_trip_test;; esac
	@case parquet_source_file in $(or $(ONLY),*)) MAPWRIGHT_DUCKDB='$(ENGINES)/lib/libduckdb.so' \
	    LD_PRELOAD='$(ENGINES)/lib/libstdc++.so.6' $(BUILD)/tests/io/source_file_test;; esac
	@PATH='$(ENGINES)/bin':"$$PATH" MAPWRIGHT=$(abspath $(BUILD)/mapwright) \
	    '$(ENGINES)/bin/python' -B tests/engines/parquet/run.py $(if $(ONLY),'$(ONLY)')
	@PATH='$(ENGINES)/bin':"$$PATH" MAPWRIGHT=$(abspath $(BUILD)/mapwright) SEEDS='$(SEEDS)' \
	    $(BUILD)/tests/engines/random_expressions $(if $(ONLY),'$(ONLY)')
	@PATH='$(ENGINES)/bin':"$$PATH" MAPWRIGHT=$(abspath $(BUILD)/mapwright) \
	    SPARK_HOME="$$('$(ENGINES)/bin/python' '$(ENGINES)/bin/find_spark_home.py')" \
	    SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost \
	    $(BUILD)/tests/engines/differential $(if $(ONLY),'$(ONLY)')

$(BUILD)/tests/engines/differential: $(BUILD)/tests/engines/differential.o $(BUILD)/libsupport.a $(ARCHIVES)
	@$(LINK) -o $@ $^ $(LIBS) $(TEST_LIBS)

$(BUILD)/tests/engines/random_expressions: $(addprefix $(BUILD)/tests/engines/,random_expressions.o generator.o) \
                                           $(BUILD)/libsupport.a $(ARCHIVES)
	@$(LINK) -o $@ $^ $(LIBS) $(TEST_LIBS)
