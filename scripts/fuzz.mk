# make fuzz [FUZZ=name] [SECONDS=600] runs each tests/fuzz/NAME_fuzz.c, or the one named, for that long under libFuzzer,
# ASan and UBSan. tests/fuzz/NAME/ may hold seeds/ and a file named dictionary. What it finds stays in build/fuzz/NAME/.
SECONDS := 600
FUZZ ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))

.PHONY: fuzz
fuzz:
	@scripts/packages install build test fuzz
	@$(MAKE) $(JOBS) $(FUZZ:%=build/fuzz/tests/fuzz/%_fuzz) BUILD=build/fuzz CC=clang STRICT= LDFLAGS= \
	    SANITIZE=fuzzer-no-link,address,undefined CFLAGS='-O1 -g1'
	@set -e; for name in $(FUZZ); do \
	    given=tests/fuzz/$$name found=build/fuzz/$$name; \
	    mkdir -p $$found/corpus; \
	    build/fuzz/tests/fuzz/$${name}_fuzz -max_total_time=$(SECONDS) -timeout=25 -artifact_prefix=$$found/ \
	        $$(test ! -f $$given/dictionary || echo -dict=$$given/dictionary) \
	        $$found/corpus $$(test ! -d $$given/seeds || echo $$given/seeds); \
	done

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/reading.o $(BUILD)/libengine.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)
