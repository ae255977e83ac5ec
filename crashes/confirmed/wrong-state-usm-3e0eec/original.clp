clfuzz 1
b1 = buffer size=256 data=198
fill b1 pattern=0xdc size=3 event=e2
w3 = usm size=256 kind=device
usm_write w3 data=74
w4 = usm size=4198 kind=device
usm_write w4 data=33
usm_write w3 offset=127 size=4 data=218 blocking=no
w5 = usm size=256 kind=shared flags=WRITE_COMBINED_INTEL|INITIAL_PLACEMENT_HOST_INTEL
x6 = context
on_destroy x6
w7 = usm size=256 kind=shared flags=INITIAL_PLACEMENT_DEVICE_INTEL
usm_migrate w7 size=2
b8 = buffer size=2319 data=220
fill b8 pattern=0x7fa4c9ee13385d82a7ccf1163b6085aacff4193e6388add2f71c41668bb0d5fa1f44698eb3d8fd22476c91b6db00254a6f94b9de03284d7297bce1062b50759a offset=128 size=960
usm_read w7
read b8 event=e11
use
read b1
usm_read w3
usm_read w4
usm_read w5
