#include "tests/database/conformance/suite.h"

int main(int argc, char **argv)
{
    return run_conformance_suite(SQLITE, argc, argv);
}
