clfuzz 1
x1 = context
on_destroy x1
w1 = usm size=1
