clfuzz 1
d1 = partition units=1,1
x1 = context partition=d1 devices=1,0
query context CONTEXT_NUM_DEVICES
