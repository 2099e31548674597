"""Using the coach's pages as a browser would."""

import io
import re

from fitmotion.imu.read import plain_csv


class Visitor:
    """A person's cookie, and the form token from a page that they were served."""

    def __init__(self, app, token=None):
        self.client = app.test_client()
        if token:
            self.client.set_cookie("fitmotion", token)

    def get(self, path, **options):
        return self.client.get(f"/coach{path}", **options)

    def post(self, path, **fields):
        pages = (self.get(each).text for each in ("/account", "/sign-in")[path == "/sign-in" :])
        token = next(
            filter(None, (re.search(r'name="csrf" value="(\w+)"', page) for page in pages))
        )
        return self.client.post(f"/coach{path}", data={"csrf": token[1], **fields})


def as_file(recording, name="set.csv"):
    return io.BytesIO(plain_csv(recording)), name
