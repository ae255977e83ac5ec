clfuzz 1
p1 = program affine via=retry options="-cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math"
k3 = kernel_of p1
b4 = buffer size=256 data=163
set_args k3 b4,data:172
launch k3 size=60 offset=0 local=4
release k3
finish
rebuild p1 more="-w"
k2 = kernel_of p1
set_args k2 b4,data:193
launch k2 size=61 offset=3 local=1
k5 = kernel_of p1
query b4 MEM_CONTEXT
query b4 MEM_TYPE
query b4 MEM_OFFSET sized=yes
query b4 MEM_SIZE
query b4 MEM_HOST_PTR
query b4 MEM_ASSOCIATED_MEMOBJECT sized=yes
query b4 MEM_USES_SVM_POINTER sized=yes
query b4 MEM_FLAGS sized=yes
query b4 MEM_MAP_COUNT
query b4 MEM_REFERENCE_COUNT
s6 = sub_buffer b4 origin=128 size=7
release s6
b7 = buffer size=1 flags=READ_ONLY|COPY_HOST_PTR data=91
migrate b7 flags=HOST
query k2 KERNEL_CONTEXT
query k2 KERNEL_PROGRAM sized=yes
query k2 KERNEL_FUNCTION_NAME sized=yes
query k2 KERNEL_NUM_ARGS sized=yes
query k2 KERNEL_REFERENCE_COUNT sized=yes
query k2 KERNEL_ATTRIBUTES
query k2 KERNEL_COMPILE_WORK_GROUP_SIZE sized=yes
query k2 KERNEL_WORK_GROUP_SIZE
query k2 KERNEL_LOCAL_MEM_SIZE
query k2 KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
query k2 KERNEL_PRIVATE_MEM_SIZE
write b7 size=1 data=213 flush=yes skew=2920
b8 = buffer size=256 flags=USE_HOST_PTR data=47
write b4 offset=16 size=44 data=208 event=e9 blocking=no
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
read b4 offset=33 size=89 blocking=no
write b7 size=1 data=154 flush=yes
read b4
read b7
read b8
