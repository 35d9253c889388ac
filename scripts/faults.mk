# The program with tests/run/faults.c between it and the calls that change files, for the tests that make those fail.
FAULTY_CALLS := write fsync rename link unlink unlinkat mkdir rmdir

$(BUILD)/mapwright-faulty: $(call objects,cli) $(BUILD)/tests/run/faults.o $(ARCHIVES)
	@$(LINK) $(foreach name,$(FAULTY_CALLS),-Xlinker --wrap=$(name)) -o $@ $^ $(LIBS)

$(BUILD)/tests/run/fault_test $(BUILD)/tests/run/kill_test $(BUILD)/tests/database/reserved_numbers_test: \
	| $(BUILD)/mapwright-faulty
