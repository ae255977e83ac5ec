clfuzz 1
d1 = partition equally=yes
x1 = context partition=d1 devices=0,1
query context CONTEXT_NUM_DEVICES
