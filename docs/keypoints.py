"""Print a video's skeleton as fitmotion's JSON: `python keypoints.py VIDEO [--2d]`.

It needs mediapipe 0.10.21, whose package holds the pose model. `--2d` gives pixels, which is what
`fitmotion wifi pair` needs.
"""

import json
import sys

import cv2
import mediapipe

path, *flags = sys.argv[1:]
video, frames = cv2.VideoCapture(path), []
with mediapipe.solutions.pose.Pose() as tracker:
    while (picture := video.read()[1]) is not None:
        height, width, _ = picture.shape
        found = tracker.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        if found.pose_landmarks is None:
            frames.append(None)
        elif "--2d" in flags:
            joints = found.pose_landmarks.landmark
            frames.append([[j.x * width, j.y * height, j.visibility] for j in joints])
        else:
            joints = found.pose_world_landmarks.landmark
            frames.append([[j.x, j.y, j.z, j.visibility] for j in joints])
if not frames:
    sys.exit(f"{path} is not a video that OpenCV can read")
rate_hz = video.get(cv2.CAP_PROP_FPS)
json.dump({"layout": "mediapipe33", "rate_hz": rate_hz, "frames": frames}, sys.stdout)
