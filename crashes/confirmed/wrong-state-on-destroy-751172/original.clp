clfuzz 1
q1 = queue
q2 = queue properties=PROFILING_ENABLE
b1 = buffer size=32768 flags=WRITE_ONLY|USE_HOST_PTR|HOST_READ_ONLY data=73
c57 = command_buffer queue=q2 flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
fill b1 pattern=0xc2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f4041 offset=7680 size=24576 queue=c57 event=e58
fill b1 pattern=0xc2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f4041 offset=7680 size=24576 queue=c57 event=e59
copy b1 b1 source_offset=32641 target_offset=32704 size=63 queue=c57 wait=e59
finalize c57
enqueue c57 queue=q2
read b1 offset=129 size=128 queue=q2
retain b1
on_destroy b1
m1 = map b1
unmap m1
retain b1
on_destroy b1
m2 = map b1
unmap m2
c1 = command_buffer queue=q2 flags=SIMULTANEOUS_USE_KHR
fill b1 pattern=0x288d offset=16386 size=574 queue=c1
copy b1 b1 target_offset=16383 size=16380 queue=c1 event=e1
finalize c1
m3 = map b1 offset=4 size=1
marker queue=q2 event=e2
u1 = user_event
m4 = map b1 size=9
b2 = buffer size=1025 data=97
write_rect b2 region=43 row_pitch=233 slice_pitch=932 host_origin=1,0,2 host_row_pitch=127 data=201 queue=q2 wait=u1 flush=yes blocking=no
read_rect b1 region=64,15 origin=3,128,3 row_pitch=65 slice_pitch=1040 host_origin=6,2 host_row_pitch=64 host_slice_pitch=960 wait=u1 blocking=no
unmap m3 queue=q2 wait=u1
b3 = buffer size=256 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=90
s1 = sub_buffer b1 origin=15744 size=5
complete u1
unmap m4
read b2 queue=q2
read b3 event=e60
