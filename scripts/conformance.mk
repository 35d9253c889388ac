# Each product's program in the database conformance suite holds all its subjects.
CONFORMANCE := $(call objects,tests/database/conformance)

$(patsubst %.o,%,$(filter %_test.o,$(CONFORMANCE))): %: %.o $(filter-out %_test.o,$(CONFORMANCE)) \
                                                        $(BUILD)/libsupport.a $(ARCHIVES)
	@$(LINK) $(TEST_LINKER) -o $@ $^ $(LIBS) $(TEST_LIBS)
