clfuzz 1
setting "POCL_DEVICES=basic"
v1 = svm size=1
u1 = user_event
svm_migrate v1 wait=u1
