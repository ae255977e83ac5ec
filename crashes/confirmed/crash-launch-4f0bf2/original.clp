clfuzz 1
p1 = program add_stored via=binary options="-cl-std=CL3.0" asks=yes
rebuild p1
k2 = kernel_of p1
b3 = buffer size=116 data=106
set_args k2 b3
launch k2 size=11 local=1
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
on_destroy b3
on_destroy b3
query b3 MEM_FLAGS
query b3 MEM_FLAGS
query b3 MEM_SIZE
query b3 MEM_MAP_COUNT
query device DEVICE_PARTITION_PROPERTIES
query device DEVICE_IL_VERSION
query device DEVICE_NATIVE_VECTOR_WIDTH_SHORT
retain b3
read b3 offset=115 size=1 edge=yes
copy b3 b3 source_offset=104 target_offset=4 size=12
release b3
b4 = buffer size=256 data=207
s5 = sub_buffer b4 origin=128 size=8
k6 = kernel_of k2
read b3 event=e7
read b4
