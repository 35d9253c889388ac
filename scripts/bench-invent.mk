# make bench-invent [EXPORTS=../shared/powercenter]   invents rows for each mapping of those exports, and runs it on them
EXPORTS ?= ../shared/powercenter
.PHONY: bench bench-invent
bench: bench-invent

bench-invent:
	@scripts/packages install build
	@$(MAKE) $(JOBS) program
	@MAPWRIGHT=$(abspath $(BUILD)/mapwright) scripts/bench-invent '$(EXPORTS)'
