"""All that is stored about one person: handing it over, and erasing it."""

import shutil
import tempfile
import zipfile
from typing import IO

import msgspec

from fitmotion.imu.labelled import GYM, person_key
from fitmotion.imu.read import plain_csv
from server.services import Services
from server.services.accounts import User


def export(services: Services, user: User) -> IO[bytes]:
    """Return a zip of the account, each workout's result and batches, and imported recordings."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once the reply is sent)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("account.json", _readable(user))
        for workout in services.workouts.of(user):
            folder = f"workouts/{workout.id}"
            archive.writestr(f"{folder}/result.json", _readable(services.workouts.result(workout)))
            with archive.open(f"{folder}/batches.jsonl", "w", force_zip64=True) as lines:
                for seq, sent in services.workouts.uploads.as_sent(workout.id):
                    lines.write(b'{"seq":%d,"batch":%b}\n' % (seq, b"".join(sent.split())))
        for number, item in enumerate(services.library.items(_who(user)), start=1):
            archive.writestr(f"imported/{number}.csv", plain_csv(item.recording))
            archive.writestr(f"imported/{number}.json", _readable(item.labels))
        for name, content in services.skeletons.files(user):
            archive.writestr(f"skeletons/{name}", content)
        if user.coaches:
            _export_teaching(services, user, archive)
    file.seek(0)
    return file


def erase(services: Services, user: User) -> None:
    """Delete the account and all its data. The account goes last, so a failure can be retried."""
    services.library.remove(_who(user))
    for workout in services.workouts.of(user):
        services.workouts.delete(workout)
    for slug in services.actions.owned_by(user):
        services.actions.delete(user, slug)
    services.adaptation.reset(user.id)
    services.streams.forget(user)
    services.skeletons.erase(user)
    services.lessons.forget_all(user.id)
    services.plans.delete_all(user)
    services.classes.leave(user)
    services.classes.dissolve(user)
    services.passwords.remove(user)
    services.sign_in.sign_out_everywhere(user)
    services.accounts.delete(user)


def _export_teaching(services: Services, coach: User, archive: zipfile.ZipFile) -> None:
    library = services.actions.library(coach)
    archive.writestr("plans.json", _readable(services.plans.of(coach.id)))
    for slug in services.actions.owned_by(coach):
        archive.writestr(f"actions/{slug}/action.json", _readable(library[slug]))
        if shown := library[slug].demonstration:
            source, media_type, _ = services.actions.media.open(shown.key)
            with archive.open(f"actions/{slug}/{media_type.replace('/', '.')}", "w") as copy:
                shutil.copyfileobj(source, copy)
    for slug, key in services.lessons.of(coach.id).items():
        lesson = services.lessons.lesson(key)
        for number, recording in enumerate(lesson.sets if lesson else (), start=1):
            archive.writestr(f"actions/{slug}/{number}.csv", plain_csv(recording))


def _who(user: User) -> str:
    return f"{GYM}/{person_key(user.name)}"


def _readable(record: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1)
