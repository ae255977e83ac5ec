clfuzz 1
d17 = partition equally=yes
x18 = context partition=d17 devices=0,1
q19 = queue device=1
b20 = buffer size=29649 data=59
on_destroy b20
m21 = map b20 flags=READ|WRITE
unmap m21
s23 = sub_buffer b20 origin=256 size=29393
m24 = map s23 size=4
unmap m24 queue=q19
m25 = map s23 flags=WRITE offset=1 size=16384 queue=q19 event=e26
q31 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE device=1
unmap m25 queue=q31 event=e33
m32 = map s23 size=4 wait=e33
unmap m32 queue=q19
s34 = buffer size=29393 data=1
v35 = svm size=45056 fine=yes
svm_queued_free v35 queue=q31 event=e36
m29 = map s23 flags=WRITE size=8796 queue=q19 wait=e26 event=e30
release b20
m40 = map s34 size=4
unmap m40 queue=q19
u41 = user_event
unmap m29 queue=q31 wait=u41 flush=yes
complete u41
finish q31
m37 = map s23 flags=WRITE offset=9 size=8796 queue=q19 wait=u41 blocking=no
marker queue=q19 event=e43
marker queue=q31 wait=e36,e33 event=e46
marker queue=q19 wait=e30 event=e47
marker queue=q31 event=e48
marker queue=q31 wait=e30,e46 event=e49
marker queue=q31 wait=e43 event=e50
marker queue=q31 wait=e36 event=e51
marker queue=q31 event=e52
marker queue=q19 wait=u41,e30 event=e53
marker queue=q31 wait=e30 event=e54 flush=yes
marker queue=q31 event=e55
m56 = map s23 size=4 queue=q19
unmap m56 queue=q19
m44 = map s23 flags=WRITE_INVALIDATE_REGION offset=29392 size=1 queue=q19 wait=e26,e33,e36,e30,u41
m60 = map s23 size=4
unmap m60 queue=q19
v61 = svm size=25 fine=yes
svm_migrate v61 flags=CONTENT_UNDEFINED size=4 queue=q31 wait=e55,e53,e26,e30,e36 event=e62
finish q19
unmap m37 queue=q31 wait=e26 event=e63
m58 = map s23 flags=WRITE size=8796 queue=q19 wait=e63 event=e59
unmap m44 queue=q31 wait=e51,e62,e52,e54,e49,e59,e50
barrier queue=q31
unmap m58 queue=q31 flush=yes
barrier queue=q31
m64 = map s23 flags=READ|WRITE queue=q31
unmap m64
m67 = map s23 size=4
unmap m67 queue=q19
m65 = map s23 flags=WRITE size=1 queue=q19 wait=e59 event=e66 blocking=no
d69 = partition equally=yes
x70 = context partition=d69 devices=0,1
b71 = buffer size=29649 data=59
retain b71
s72 = sub_buffer b71 origin=1408 size=33
retain s72
s74 = sub_buffer b71 origin=14848 size=2048
release s74
release b71
read s72 offset=1 size=2 edge=yes
m75 = map s72 size=8
unmap m75
m76 = map s72 size=4
d79 = partition equally=yes
x80 = context partition=d79 devices=0,1
b81 = buffer size=29649 flags=COPY_HOST_PTR data=59
m83 = map b81 flags=WRITE
unmap m83
s84 = sub_buffer b81 origin=256 size=29393
s85 = sub_buffer b81 origin=5248 size=24401
m87 = map s84 size=4
unmap m87
use x18
finish q19
unmap m65
read s23 flush=yes
read s34 event=e91
svm_read v61
use x70
read b71
