clfuzz 1
q1 = queue modern=yes
w2 = usm size=1024
usm_write w2 data=116 queue=q1 event=e3
k4 = kernel digest
b5 = buffer size=27 data=5
b6 = buffer size=20 data=57
set_args k4 b5,b6,1,1
b7 = buffer size=256 data=194
s8 = sub_buffer b7 origin=0 size=39
w9 = usm size=256 kind=device
b10 = buffer size=4200 data=189
set_args k4 w2+260,b10,12,1
set_args k4 w2+992,b7,9,1
marker queue=q1 event=e12 flush=yes
marker queue=q1 wait=e3 event=e13
marker queue=q1 event=e14 flush=yes
native_copy b7 b6 source_offset=5 size=19 wait=e3,e13,e14 event=e15
w16 = usm size=256 kind=shared
usm_write w16 data=155 queue=q1 wait=e3,e12
usm_migrate w16 size=7 queue=q1 wait=e13,e15,e3 event=e17
usm_copy w9 w9 source_offset=162 target_offset=129 size=33 queue=q1 wait=e13
finish q1
usm_free w9
usm_fill w16 pattern=0x0c31567ba0c5ea0f34597ea3c8ed12375c81a6cbf0153a5f84a9cef3183d6287acd1f61b40658aafd4f91e43688db2d7fc21466b90b5daff24496e93b8dd02274c7196bbe0052a4f7499bee3082d52779cc1e60b30557a9fc4e90e33587da2c7ec11365b80a5caef14395e83a8cdf2173c6186abd0f51a3f6489aed3f81d4267 size=128 queue=q1 wait=e3,e17,e12,e15 event=e18
usm_migrate w16 flags=HOST|CONTENT_UNDEFINED size=41 queue=q1
usm_copy w16 w16 source_offset=128 size=128 queue=q1 wait=e3 event=e19
usm_read w2
read b5
read b6
read b7
read b10 event=e20
usm_read w16 wait=e18,e19 flush=yes
