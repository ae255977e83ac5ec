clfuzz 1
p1 = program affine via=link options="-cl-std=CL1.1 -cl-no-signed-zeros" link_options="-cl-fast-relaxed-math"
k2 = kernel_of p1 all=yes
b3 = buffer size=256 data=204
set_args k2 b3,data:212
launch k2 size=16 offset=33
query p1 PROGRAM_CONTEXT
query p1 PROGRAM_NUM_DEVICES
query p1 PROGRAM_NUM_KERNELS
query p1 PROGRAM_KERNEL_NAMES
query p1 PROGRAM_REFERENCE_COUNT
query p1 PROGRAM_DEVICES
query p1 PROGRAM_BUILD_STATUS
query p1 PROGRAM_BINARY_TYPE
query p1 PROGRAM_BUILD_OPTIONS
query p1 PROGRAM_BUILD_LOG
query k2 KERNEL_CONTEXT
query k2 KERNEL_PROGRAM
query k2 KERNEL_FUNCTION_NAME
query k2 KERNEL_NUM_ARGS
query k2 KERNEL_REFERENCE_COUNT
query k2 KERNEL_ATTRIBUTES
query k2 KERNEL_COMPILE_WORK_GROUP_SIZE
query k2 KERNEL_WORK_GROUP_SIZE
query k2 KERNEL_LOCAL_MEM_SIZE
query k2 KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
query k2 KERNEL_PRIVATE_MEM_SIZE
write b3 size=1 data=218
query b3 MEM_REFERENCE_COUNT sized=yes
query b3 MEM_CONTEXT
migrate b3 flags=HOST|CONTENT_UNDEFINED
query b3 MEM_CONTEXT
query b3 MEM_TYPE
query b3 MEM_OFFSET
query b3 MEM_SIZE
query b3 MEM_HOST_PTR
query b3 MEM_ASSOCIATED_MEMOBJECT sized=yes
query b3 MEM_USES_SVM_POINTER
query b3 MEM_FLAGS sized=yes
query b3 MEM_MAP_COUNT
query b3 MEM_REFERENCE_COUNT
read b3 offset=190 size=2 blocking=no skew=5
on_destroy b3
b4 = buffer size=17000 flags=ALLOC_HOST_PTR|COPY_HOST_PTR|HOST_NO_ACCESS data=220
copy b3 b4 source_offset=7 target_offset=2049 size=3
read b3 size=1
retain b4
read b3
b5 = buffer size=17000
copy b4 b5 event=e6
read b5
