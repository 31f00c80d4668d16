/* Each format that assimp reads, against a glTF twin. */
#include "import/formats/twins.h"

int main(void)
{
    if (!OCHRE_ASSIMP) return TEST_SKIPPED;
    return run_obj_tests() + run_scan_tests() + run_rig_tests() + run_package_tests() + run_far_tests() +
           run_binary_fbx_tests();
}
