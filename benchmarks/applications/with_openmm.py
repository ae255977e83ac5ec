"""OpenMM moves 216 atoms of argon, for as many steps as its argument says."""

import itertools
import sys

import openmm

system, force = openmm.System(), openmm.NonbondedForce()
positions = [openmm.Vec3(*cell) * 0.4 for cell in itertools.product(range(6), repeat=3)]
for _ in positions:
    system.addParticle(39.9)
    force.addParticle(0, 0.335, 0.996)
system.addForce(force)
integrator = openmm.VerletIntegrator(0.002)
context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
context.setPositions(positions)
integrator.step(int(sys.argv[1]) if sys.argv[1:] else 20)
print(context.getState(getEnergy=True, getPositions=True).getPotentialEnergy())
