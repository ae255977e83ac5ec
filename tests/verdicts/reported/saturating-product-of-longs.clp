# on oclgrind, exit 1: nothing saturates in 1 * -1 + 0, but this release of Oclgrind gives the least long
# after: https://github.com/jrprice/Oclgrind/issues/117
clfuzz 1
k = kernel source="""
kernel void product(global long *out, long a, long b) { *out = mad_sat(a, b, 0L); }
"""
out = buffer size=8
set_args k out,1,-1
launch k
read out
