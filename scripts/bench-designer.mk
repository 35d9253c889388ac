# make bench-designer   times the designer through a pseudo-terminal
REAL_EXPORT ?= ../shared/powercenter/CPM_CDC.xml
.PHONY: bench bench-designer
bench: bench-designer

bench-designer:
	@scripts/packages install build test
	@$(MAKE) $(JOBS) program $(BUILD)/tests/bench/designer
	@REAL_EXPORT=$(abspath $(REAL_EXPORT)) MAPWRIGHT=$(abspath $(BUILD)/mapwright) $(BUILD)/tests/bench/designer

$(BUILD)/tests/bench/designer: $(BUILD)/tests/bench/designer.o $(BUILD)/libsupport.a $(ARCHIVES)
	@$(LINK) -o $@ $^ $(LIBS) $(TEST_LIBS)
