clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
b1 = buffer size=253 data=246
fill b1 pattern=0xcef3183d6287acd1 size=96 queue=q1
barrier queue=q1
copy b1 b1 source_offset=8 target_offset=2 size=4 queue=q1
b2 = buffer size=4199 flags=COPY_HOST_PTR data=18 skew=1 modern=yes
barrier queue=q1
read b1 queue=q1 event=e1 flush=yes
read b2 queue=q1 wait=e1 event=e2
c1 = command_buffer queue=q1
finalize c1
enqueue c1 queue=q1 event=e3
wait e3
enqueue c1 queue=q1 event=e4
wait e4
enqueue c1 queue=q1 event=e5
wait e5
enqueue c1 queue=q1 event=e6
finish q1
enqueue c1 queue=q1 event=e7
marker wait=e6,e1,e5,e2,e4,e3 event=e8
wait e7
q48 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
enqueue c1 queue=q48 wait=e4 event=e47
t49 = sampler
wait e47
enqueue c1 queue=q1 wait=e4 event=e50
wait e50
enqueue c1 queue=q1 wait=e4 event=e51
write b2 offset=512 size=128 data=246 queue=q48 wait=e2,e6,e1,e3,e47,e8,e4 event=e52 flush=yes blocking=no
wait e51
enqueue c1 queue=q1 wait=e4 event=e53
finish q1
enqueue c1 queue=q48 wait=e7 event=e54
wait e54
enqueue c1 queue=q1 wait=e4 event=e55
wait e55
enqueue c1 queue=q48 event=e56
wait e56
enqueue c1 queue=q1 wait=e4 event=e57 flush=yes
marker queue=q1 wait=e8 event=e60
wait e57
enqueue c1 queue=q1 wait=e4,e6 event=e59
u61 = user_event
q63 = queue properties=PROFILING_ENABLE
wait e59
enqueue c1 queue=q1 wait=e4 event=e62
marker event=e64
wait e62
enqueue c1 queue=q1 wait=e4 event=e65
wait e65
enqueue c1 queue=q48 wait=e4 event=e66
wait e66
enqueue c1 queue=q1 wait=e4 event=e67
wait e67
enqueue c1 queue=q48 wait=e56,e60,u61,e66 event=e68 flush=yes
status e68
complete u61
read b2 queue=q63 wait=e52
