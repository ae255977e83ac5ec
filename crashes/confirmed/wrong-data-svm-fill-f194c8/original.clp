clfuzz 1
b1 = buffer size=257 data=54
copy b1 b1 source_offset=129 target_offset=1 size=128
finish
t177 = sampler
t178 = sampler
t179 = sampler
t180 = sampler
t181 = sampler
t182 = sampler
t183 = sampler
t184 = sampler
finish
b185 = buffer size=30 data=139
fill b185 pattern=0x7c7d size=24 event=e186
k187 = kernel scan_groups
set_args k187 b185
launch k187 offset=6 local=1 wait=e186
launch k187 size=7 local=1 wait=e186 event=e188
d189 = partition equally=yes
x190 = context partition=d189 devices=0,1
q191 = queue device=1
b192 = buffer size=129 data=236
v194 = svm size=256 fine=yes
svm_read v194 offset=255 size=1 queue=q191 event=e195
retain e195
fill b192 pattern=0x50b51a7fe449ae1378dd42a70c71d63ba0056acf3499fe63c82d92f75cc1268bf055ba1f84e94eb3187de247ac1176db40a50a6fd4399e0368cd3297fc61c62b90f55abf2489ee53b81d82e74cb1167be045aa0f74d93ea3086dd2379c0166cb3095fa5fc4298ef358bd2287ec51b61b80e54aaf1479de43a80d72d73ca1066b size=128 queue=q191 flush=yes
release b192
b196 = buffer size=17000 data=167
migrate b196 flags=CONTENT_UNDEFINED queue=q191 event=e197
svm_read v194 queue=q191 wait=e197 flush=yes
read b196 queue=q191 wait=e195
write b196 offset=2 size=16384 data=88 queue=q191 event=e200
copy b196 b196 source_offset=16998 target_offset=16996 size=2 wait=e200
m201 = svm_map v194 offset=52 size=204 event=e202 blocking=no
status e202
wait e202
unmap m201 queue=q191 wait=e200 event=e203
svm_fill v194 pattern=0xdd02 offset=6 size=2 queue=q191 flush=yes
finish q191
svm_read v194 wait=e200
read b196 queue=q191 event=e207
use
read b1 event=e208
read b185 event=e209
use x190
