"""Print a video's skeleton as fitmotion's JSON: `python keypoints.py MODEL.task VIDEO [--2d]`.

`--2d` gives pixels, which is what `fitmotion wifi pair` needs.
"""

import json
import sys

import cv2
import mediapipe as mp

vision = mp.tasks.vision
model, path, *flags = sys.argv[1:]
options = vision.PoseLandmarkerOptions(
    mp.tasks.BaseOptions(model_asset_path=model), running_mode=vision.RunningMode.VIDEO
)
video = cv2.VideoCapture(path)
rate_hz, frames = video.get(cv2.CAP_PROP_FPS), []
with vision.PoseLandmarker.create_from_options(options) as landmarker:
    while (picture := video.read()[1]) is not None:
        image = mp.Image(mp.ImageFormat.SRGB, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        found = landmarker.detect_for_video(image, round(1000 * len(frames) / rate_hz))
        if not found.pose_landmarks:
            frames.append(None)
        elif "--2d" in flags:
            joints = found.pose_landmarks[0]
            frames.append([[j.x * image.width, j.y * image.height, j.visibility] for j in joints])
        else:
            frames.append([[j.x, j.y, j.z, j.visibility] for j in found.pose_world_landmarks[0]])
json.dump({"layout": "mediapipe33", "rate_hz": rate_hz, "frames": frames}, sys.stdout)
