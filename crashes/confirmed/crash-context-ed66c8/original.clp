clfuzz 1
v1 = svm size=4096 alignment=8
query q QUEUE_PROPERTIES
query q QUEUE_REFERENCE_COUNT
b185 = buffer size=1772 flags=READ_WRITE|ALLOC_HOST_PTR|COPY_HOST_PTR data=173
finish
copy b185 b185 source_offset=886 size=886 event=e186
i187 = image size=16,6 type=IMAGE2D_ARRAY channel=SNORM_INT8 flags=READ_ONLY|ALLOC_HOST_PTR
c188 = command_buffer
fill b185 pattern=0x69 offset=3 size=1769 queue=c188 event=e189
copy b185 b185 source_offset=32 target_offset=1261 size=511 event=e193
copy b185 b185 source_offset=32 target_offset=1261 size=511 event=e194
d202 = partition equally=yes
x201 = context partition=d202 devices=1,0
retain x201
q203 = queue device=1
v204 = svm size=4096 fine=yes
svm_queued_free v204 queue=q203 flush=yes
b206 = buffer size=32768 data=20
m205 = map b206 flags=READ|WRITE size=160 queue=q203 event=e207 blocking=no
wait e207
