// An ordinary OpenCL host program for specs/scale.yaml. It knows nothing of cragen or of
// simulation. docs/reference/boards.md says how to build and run it.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 1000, RUNS = 3, MAX_BINARY_BYTES = 1 << 20 };

// Intel's extension for pipes between the host and a program. Reading and writing take the same
// arguments.
typedef cl_int (*PipeCall)(cl_command_queue queue, cl_program program, const char* pipe,
                           cl_bool blocking, void* beat, size_t bytes, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event);

static void check(cl_int status, const char* step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "error %d: cannot %s\n", status, step);
        exit(EXIT_FAILURE);
    }
}

static PipeCall pipe_call(cl_platform_id platform, const char* name) {
    PipeCall call = NULL;
    *(void**)&call = clGetExtensionFunctionAddressForPlatform(platform, name);
    check(call == NULL ? CL_INVALID_OPERATION : CL_SUCCESS, "find the calls for host pipes");
    return call;
}

static cl_program load_program(cl_context context, cl_device_id device, const char* path) {
    static unsigned char binary[MAX_BINARY_BYTES];
    FILE* file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    const size_t length = fread(binary, 1, sizeof binary, file);
    fclose(file);

    cl_int status;
    const unsigned char* binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &length, binaries, NULL, &status);
    check(status, "load the program");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the program");
    return program;
}

int main(int argc, char** argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s scale_ip.aocx\n", argv[0]);
        return 2;
    }
    cl_int status;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "find the platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a board");
    const PipeCall write_pipe = pipe_call(platform, "clEnqueueWriteHostPipeINTEL");
    const PipeCall read_pipe = pipe_call(platform, "clEnqueueReadHostPipeINTEL");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "open the board");
    // The kernel waits for its pipes, so they cannot queue up behind it.
    cl_command_queue launches = clCreateCommandQueue(context, device, 0, &status);
    check(status, "make a queue");
    cl_command_queue pipes = clCreateCommandQueue(context, device, 0, &status);
    check(status, "make a queue");
    cl_program program = load_program(context, device, argv[1]);
    cl_kernel kernel = clCreateKernel(program, "scale", &status);
    check(status, "find the kernel");

    static cl_uint expected[WORDS], found[WORDS];
    for (cl_uint index = 0; index < WORDS; index++) expected[index] = index * 2654435761U;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof expected, NULL, &status);
    check(status, "make the buffer");
    check(clEnqueueWriteBuffer(launches, buffer, CL_TRUE, 0, sizeof expected, expected, 0, NULL,
                               NULL),
          "fill the buffer");

    int mismatches = 0;
    for (cl_uint run = 0; run < RUNS; run++) {
        cl_uint words = WORDS >> run, factor = 3 + 2 * run, total = 0, expected_total = 0;
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "set `buffer`");
        check(clSetKernelArg(kernel, 1, sizeof words, &words), "set `words`");
        check(clEnqueueTask(launches, kernel, 0, NULL, NULL), "launch the kernel");
        check(clFlush(launches), "launch the kernel");
        check(write_pipe(pipes, program, "factor", CL_TRUE, &factor, sizeof factor, 0, NULL, NULL),
              "write `factor`");
        check(read_pipe(pipes, program, "total", CL_TRUE, &total, sizeof total, 0, NULL, NULL),
              "read `total`");
        check(clFinish(pipes), "wait for the pipes");
        check(clEnqueueReadBuffer(launches, buffer, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL),
              "read the buffer");

        for (cl_uint index = 0; index < words; index++) expected_total += expected[index] *= factor;
        int wrong = total != expected_total;
        for (cl_uint index = 0; index < WORDS; index++) wrong += found[index] != expected[index];
        printf("%u words times %u: total %u, %s\n", words, factor, total,
               wrong ? "WRONG" : "right");
        mismatches += wrong;
    }

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(pipes);
    clReleaseCommandQueue(launches);
    clReleaseContext(context);
    return mismatches == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
