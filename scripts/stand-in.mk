# The ODBC driver that plays Oracle, SQL Server and Db2 for tests/database/vendors/. It calls its own functions, and not
# the driver manager's of the same names, because of -Bsymbolic.
STAND_IN_SOURCES := $(call sources,tests/stand_in) $(addprefix engine/base/,arena.c basics.c buffer.c)

$(BUILD)/tests/stand_in/objects/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -fPIC -MMD -MP -c -o $@ $<

$(BUILD)/stand-in.so: $(STAND_IN_SOURCES:%.c=$(BUILD)/tests/stand_in/objects/%.o)
	@$(LINK) -shared -Wl,-Bsymbolic -o $@ $^ $(shell pkg-config --libs sqlite3 libpcre2-8) -lgmp -lm

$(filter $(BUILD)/tests/database/vendors/%,$(TEST_PROGRAMS)): | $(BUILD)/stand-in.so
