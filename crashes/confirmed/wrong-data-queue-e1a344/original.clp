clfuzz 1
d19 = partition equally=yes
x20 = context partition=d19 devices=0,1
b21 = buffer size=17 data=45
q22 = queue device=1
b23 = buffer size=17 data=45
m24 = map b23 size=7
finish
m25 = map b23 flags=WRITE offset=16 size=1 queue=q22
read b21 queue=q22
d26 = partition equally=yes
x27 = context partition=d26 devices=0,1
b28 = buffer size=17 data=45
q29 = queue device=1
b30 = buffer size=17 data=45
m31 = map b30 size=7
finish
m32 = map b30 flags=WRITE offset=16 size=1 queue=q29
u33 = user_event
read b28 queue=q29 wait=u33 blocking=no
marker queue=q29 event=e34
status e34
complete u33
unmap m32 queue=q29 event=e35
read b30 wait=u33,e34,e35
use x20
unmap m25 queue=q22 event=e37 flush=yes
read b23 queue=q22 event=e36 flush=yes
