"""Fourteen of OpenCV's operations on a UMat. It needs OPENCV_OPENCL_DEVICE=:CPU:0."""

import cv2
import numpy as np

assert cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()
y, x = np.mgrid[:48, :64]
noise = np.random.default_rng(1).integers(0, 40, (48, 64, 3))
colour = cv2.UMat((((x // 8 + y // 8) % 2 * 180)[..., None] + noise).astype(np.uint8))
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
results = [
    cv2.GaussianBlur(grey, (5, 5), 1.2),
    cv2.medianBlur(grey, 3),
    cv2.Sobel(grey, cv2.CV_16S, 1, 0),
    cv2.Canny(grey, 50, 150),
    cv2.resize(colour, (40, 30)),
    cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)[1],
    cv2.dilate(grey, np.ones((3, 3), np.uint8)),
    cv2.equalizeHist(grey),
    cv2.transpose(grey),
    cv2.flip(colour, 1),
    cv2.absdiff(grey, cv2.flip(grey, 0)),
    cv2.pyrDown(grey),
    cv2.integral(grey),
]
print([int(each.get().sum()) for each in results])
