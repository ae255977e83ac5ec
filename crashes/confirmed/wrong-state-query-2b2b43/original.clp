clfuzz 1
q1 = queue modern=yes
query q1 QUEUE_CONTEXT sized=yes
query q1 QUEUE_DEVICE
query q1 QUEUE_PROPERTIES
query q1 QUEUE_REFERENCE_COUNT
w2 = usm size=2048 kind=shared
usm_free w2
barrier
b3 = buffer size=3 flags=COPY_HOST_PTR data=192
w4 = usm size=4200 alignment=128
usm_read w4 offset=4195 size=3 queue=q1 event=e5 blocking=no
release q1
copy b3 b3 source_offset=2 target_offset=1 size=1
b6 = buffer size=4095 flags=USE_HOST_PTR data=174 modern=yes
usm_fill w4 pattern=0xbc2186eb50b51a7f size=4088 wait=e5
barrier
read b3 size=3 wait=e5 flush=yes blocking=no edge=yes
query w4 MEM_ALLOC_TYPE_INTEL
query w4 MEM_ALLOC_DEVICE_INTEL
usm_read w4 wait=e5 event=e7
read b6 wait=e7
