clfuzz 1
d1 = partition equally=yes
x1 = context partition=d1 devices=0,1
v1 = svm size=1
m1 = svm_map v1 size=1
q1 = queue device=1
unmap m1 queue=q1
svm_fill v1 pattern=0x01 size=1 queue=q1
finish q1
svm_read v1
