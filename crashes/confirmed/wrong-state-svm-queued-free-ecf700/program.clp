clfuzz 1
x1 = context
on_destroy x1
v1 = svm size=1
svm_queued_free v1
