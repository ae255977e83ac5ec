clfuzz 1
b7 = buffer size=20544 flags=READ_ONLY|USE_HOST_PTR|HOST_READ_ONLY data=47 skew=9
retain b7
s9 = sub_buffer b7 origin=20480 size=64
on_destroy s9
m10 = map s9
unmap m10
s11 = sub_buffer b7 origin=20096 size=17
release b7
i12 = image size=5 order=ARGB channel=SIGNED_INT8 flags=COPY_HOST_PTR data=138 modern=yes
write_image i12 origin=3 region=2 data=187 event=e13
s15 = buffer size=64 data=1
copy s15 s15 target_offset=32 size=32
m14 = map s9 size=16
s17 = sub_buffer b7 origin=8320 size=12224
q19 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE
marker queue=q19 wait=e13 event=e20
marker queue=q19 event=e21
marker queue=q19 event=e22
k23 = kernel copy_bytes
b24 = buffer size=256 data=241
set_args k23 b24,s17
v25 = svm size=256 fine=yes alignment=64
svm_write v25 data=166 queue=q19
svm_declare k23 v25
barrier queue=q19
launch k23 size=256 queue=q19 wait=e21,e20,e22,e13
finish q19
launch k23 size=80 local=16 wait=e22,e13 event=e26 flush=yes
unmap m14 queue=q19 wait=e22,e26,e21 event=e27
m18 = map s9 size=16 queue=q19 wait=e13
marker event=e29 flush=yes
marker queue=q19 event=e30
marker event=e31
marker queue=q19 wait=e29 event=e32
marker queue=q19 wait=e31,e27 event=e33
marker queue=q19 wait=e21,e27,e22,e13,e26 event=e34 flush=yes
marker wait=e20,e30 event=e35
marker wait=e35,e26 event=e36
marker queue=q19 wait=e36,e21,e22,e26,e31,e13,e27 event=e37
marker event=e38
unmap m18 queue=q19 event=e39
m28 = map s9 size=16 wait=e26
unmap m28 wait=e34,e33,e37,e22,e26,e32 event=e43
migrate s9 flags=HOST wait=e22,e39 event=e42
m40 = map s9 size=16 event=e41
launch k23 size=256 queue=q19 wait=e31,e20 event=e46
launch k23 size=144 local=16 queue=q19 wait=e46 event=e47 flush=yes
unmap m40 queue=q19 wait=e35
m45 = map s9 size=16
u49 = user_event
unmap m45 queue=q19 wait=e41,e47,e22,u49 flush=yes
m48 = map s9 size=8 queue=q19 wait=u49 blocking=no
marker queue=q19 event=e51
status e51
complete u49
b52 = buffer size=20544 flags=READ_ONLY|USE_HOST_PTR|HOST_READ_ONLY data=47 skew=9
retain b52
on_destroy b52
m53 = map b52
unmap m53
s54 = sub_buffer b52 origin=20480 size=64
retain s54
on_destroy s54
m55 = map s54
unmap m55
launch k23 size=16 offset=0 local=16 queue=q19 wait=e46,e47
release b52
q57 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
copy s54 s15 source_offset=56 target_offset=56 size=5 queue=q57 wait=e31,e13,e38,e29
m56 = map s54 size=16 queue=q57
read b7
read_image i12
barrier queue=q57
read s15 queue=q57 flush=yes
barrier queue=q19
read b24 queue=q19 wait=e46,e47
svm_read v25 flush=yes
