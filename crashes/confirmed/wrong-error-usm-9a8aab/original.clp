clfuzz 1
b1 = buffer size=7651 flags=READ_ONLY|COPY_HOST_PTR|HOST_READ_ONLY data=232
retain b1
m2 = map b1
unmap m2
s3 = sub_buffer b1 origin=128 size=577
retain s3
on_destroy s3
s4 = sub_buffer b1 origin=256 size=1
release b1
marker event=e5
marker wait=e5 event=e6
marker event=e7
marker event=e8
m9 = map s3 size=348 event=e10 blocking=no
wait e10
unmap m9 wait=e7
copy_rect s3 s3 region=16 source_origin=16 source_slice_pitch=64 target_slice_pitch=64 wait=e7,e10,e6,e8,e5
w11 = usm size=256 kind=shared flags=WRITE_COMBINED_INTEL|INITIAL_PLACEMENT_DEVICE_INTEL
usm_write w11 data=143 wait=e5,e6,e7 event=e12
usm_read w11 size=5
m13 = map s3 size=1 wait=e10
unmap m13 event=e14
b15 = buffer size=513 flags=READ_WRITE|COPY_HOST_PTR|HOST_READ_ONLY data=33 modern=yes
read b1
usm_read w11
read b15
