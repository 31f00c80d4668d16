/* What the driver's compiler says of each pipeline, for those who tune kernels. */
#include "gpu/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_EXECUTABLES = 8,
    MAX_STATISTICS = 64,
};

const char *gpu_statistics_path(void)
{
    const char *path = getenv("OCHRE_KERNEL_STATISTICS");
    return path && path[0] ? path : NULL;
}

static void write_statistic(FILE *file, const VkPipelineExecutableStatisticKHR *statistic)
{
    fprintf(file, "\t%s=", statistic->name);
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: fprintf(file, "%u", statistic->value.b32); break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: fprintf(file, "%" PRId64, statistic->value.i64); break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: fprintf(file, "%" PRIu64, statistic->value.u64); break;
    default: fprintf(file, "%g", statistic->value.f64); break;
    }
}

static void write_statistics(const gpu *gpu, VkPipeline pipeline, uint32_t executable, FILE *file)
{
    VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, pipeline, executable};
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    if (DEVICE_FUNCTION(gpu, vkGetPipelineExecutableStatisticsKHR)(gpu->device, &info, &count, statistics) < 0) return;
    for (uint32_t i = 0; i < count; i++)
        write_statistic(file, &statistics[i]);
}

void gpu_statistics_append(const gpu *gpu, const gpu_pipeline_key *key, VkPipeline pipeline, double compile_ms)
{
    VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, pipeline};
    VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES];
    uint32_t count = MAX_EXECUTABLES;
    for (uint32_t i = 0; i < count; i++)
        executables[i] = (VkPipelineExecutablePropertiesKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    if (DEVICE_FUNCTION(gpu, vkGetPipelineExecutablePropertiesKHR)(gpu->device, &info, &count, executables) < 0) return;

    const char *path = gpu_statistics_path();
    FILE *file = path ? os_open(path, "ab") : NULL;
    if (!file) {
        WARN(gpu->hooks, OCHRE_ERROR_FILE, "cannot append to the file that OCHRE_KERNEL_STATISTICS names");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const gpu_code *code = executables[i].stages & VK_SHADER_STAGE_FRAGMENT_BIT ? key->fragment : key->first;
        fprintf(file, "kernel=%s\tfeatures=%08x\twords=%zu\tthreads=%u\tsubgroup=%u\tcompile_ms=%.0f", code->name,
                key->features, code->size / sizeof *code->words, gpu_workgroup_threads(code),
                executables[i].subgroupSize, compile_ms);
        write_statistics(gpu, pipeline, i, file);
        fputc('\n', file);
    }
    fclose(file);
}
