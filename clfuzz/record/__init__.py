"""Recording an application, judging its trace, and cutting a driver's fault out of it."""
