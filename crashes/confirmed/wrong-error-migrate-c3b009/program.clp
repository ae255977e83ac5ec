clfuzz 1
x1 = context
b1 = buffer size=1
release x1
migrate b1
