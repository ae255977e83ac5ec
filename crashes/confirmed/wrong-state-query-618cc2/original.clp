clfuzz 1
b2 = buffer size=64
b3 = buffer size=64
b5 = buffer size=64
b6 = buffer size=64
k1 = kernel copy_through
v2 = svm size=257 fine=yes
svm_write v2 data=239
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
v3 = svm size=2047 fine=yes
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
i1 = image size=10,3 channel=UNORM_INT8 flags=READ_ONLY|ALLOC_HOST_PTR|COPY_HOST_PTR|HOST_NO_ACCESS data=170 row_pitch=56 legacy=yes
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
i2 = image size=64 type=IMAGE1D channel=UNORM_INT8 flags=COPY_HOST_PTR data=61
read_image i2 origin=2 region=3 flush=yes edge=yes
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
copy_image i2 i2 source_origin=63 target_origin=33 region=1 event=e1
query device DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
read b3
read b6
k2 = kernel turn_triples
set_args k2 b2,v3+1999
launch k2 size=16 event=e3 flush=yes
read b2 event=e4
read b6
svm_read v3
b7 = buffer size=120
c1 = command_buffer flags=SIMULTANEOUS_USE_KHR
image_to_buffer i1 b7 queue=c1 event=e6
image_to_buffer i1 b7 queue=c1 wait=e6 event=e7
query c1 COMMAND_BUFFER_NUM_QUEUES_KHR sized=yes
query c1 COMMAND_BUFFER_STATE_KHR
query c1 COMMAND_BUFFER_PROPERTIES_ARRAY_KHR sized=yes
query c1 COMMAND_BUFFER_REFERENCE_COUNT_KHR
s137 = sub_buffer b7 origin=0 size=120
launch k2 size=16
launch k2 size=16
svm_read v2
read_image i2
read b2
read b5 wait=e4 event=e138
b139 = buffer size=120
image_to_buffer i1 b139 wait=e138
read b139 event=e140
read b7 wait=e3 event=e141
b100000 = buffer size=120
image_to_buffer i1 b100000 event=e100001
read b100000 flush=yes
