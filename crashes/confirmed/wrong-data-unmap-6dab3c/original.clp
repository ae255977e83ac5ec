clfuzz 1
d13 = partition units=1,1
x14 = context partition=d13 devices=0,1
q15 = queue device=1
v16 = svm size=32
finish
v18 = svm size=32
b19 = buffer size=256 data=237
b17 = svm_buffer v16
s23 = sub_buffer b19 origin=128 size=124
m25 = svm_map v16 size=25 flush=yes
read_rect s23 region=8,4 row_pitch=31 host_origin=32,1 host_row_pitch=64 queue=q15 blocking=no
unmap m25 queue=q15
finish q15
svm_copy v16 v16 source_offset=16 size=16 event=e29
d33 = partition units=1,1
x34 = context partition=d33 devices=0,1
v35 = svm size=32
b37 = buffer size=4200 data=40
b38 = buffer size=1 data=108
copy b37 b38 source_offset=896 size=1
finish
b39 = svm_buffer v35
svm_copy v35 v35 source_offset=15 size=1 event=e41
svm_fill v35 pattern=0x2a4f7499 size=20
svm_read v35 offset=29 size=1 wait=e41 event=e44 blocking=no
svm_fill v35 pattern=0xcacacacacacacacacacacacacacacacacacacacacacacacacacacacacacacaca size=32 wait=e41,e44 event=e46
read b39 offset=2 size=15 wait=e41,e46 blocking=no skew=2047
d48 = partition units=1,1
x49 = context partition=d48 devices=0,1
v50 = svm size=256 alignment=64
finish
d53 = partition units=1,1
x54 = context partition=d53 devices=0,1
v55 = svm size=2048
finish
b59 = svm_buffer v55
copy b59 b59 target_offset=1024 size=1024 event=e61 flush=yes
d62 = partition units=1,1
x63 = context partition=d62 devices=0,1
v64 = svm size=32
finish
marker event=e66
b65 = svm_buffer v64
svm_read v64 offset=2 size=1 event=e71 blocking=no
fill b65 pattern=0x13385d82a7ccf1163b6085aacff4193e6388add2f71c41668bb0d5fa1f44698e size=32
m75 = svm_map v64 offset=13 size=7 blocking=no
d76 = partition units=1,1
x77 = context partition=d76 devices=0,1
v78 = svm size=32 fine=yes alignment=1
finish
d81 = partition units=1,1
x82 = context partition=d81 devices=0,1
v83 = svm size=32
finish
b86 = buffer size=256 data=22
b85 = svm_buffer v83
copy b86 b85 source_offset=233 target_offset=8 size=23 event=e90
svm_write v83 offset=31 size=1 data=51 blocking=no
i94 = image size=25 type=IMAGE1D order=RA channel=SIGNED_INT8
image_from_buffer i94 b86 region=16 offset=224 wait=e90
d95 = partition units=1,1
x96 = context partition=d95 devices=0,1
v97 = svm size=256
finish
b101 = svm_buffer v97
d103 = partition units=1,1
v105 = svm size=257
finish
svm_copy v105 v105 source_offset=129 target_offset=193 size=64 event=e109
finish
b108 = svm_buffer v105
svm_read v97 wait=e109 event=e110
svm_read v105 flush=yes
use x14
svm_read v16 event=e111
svm_read v18 queue=q15 wait=e29
read b19 queue=q15 wait=e111,e29 event=e112
use x34
svm_read v35 wait=e44
read b37 wait=e41 event=e113
read b38 flush=yes
use x49
svm_read v50 flush=yes
use x54
svm_read v55 wait=e61
use x63
svm_read v64 wait=e71,e66
use x77
svm_read v78
use x82
svm_read v83 wait=e90 event=e114
read b86 wait=e90 event=e117
read_image i94
