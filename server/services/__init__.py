"""What the product does, apart from how it is asked."""

from pathlib import Path

from fitmotion.errors import needing
from fitmotion.imu.labelled import Labelled
from fitmotion.imu.library import Library
from fitmotion.settings import Settings
from fitmotion.store.migrations import migrate
from server.services.accounts import Accounts
from server.services.actions import Actions
from server.services.classes import Classes
from server.services.habits import Adaptation
from server.services.passwords import Passwords
from server.services.plans import Plans
from server.services.sign_in import SignIn
from server.services.skeletons import Skeletons
from server.services.streams import Streams
from server.services.tokens import Tokens
from server.services.workouts import Workouts
from serving.imu import Repertoire
from serving.lessons import Lessons
from serving.registry import ModelServer, Registry


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = store = settings.open_store()
        self.model_folder = Path(settings.model_folder or settings.home / "models")
        self.registry = Registry(store, self._tf_serving() if settings.tf_serving else None)
        self.library = Library(store)
        self.accounts = Accounts(store)
        self.tokens = Tokens(store, self.accounts)
        self.passwords = Passwords(store)
        self.classes = Classes(store, self.accounts)
        self.sign_in = SignIn(store, settings, self.accounts, self.tokens, self.classes)
        self.lessons = Lessons(store, self.registry)
        self.skeletons = Skeletons(store, self.registry, self.classes)
        self.actions = Actions(store, self.registry, self.lessons, self.classes, self.skeletons)
        self.streams = Streams(store)
        self.adaptation = Adaptation(store)
        self.plans = Plans(store)
        self.workouts = Workouts(store, self.repertoire_of, self.adaptation)
        self._format_checked = False

    def check_format(self) -> None:
        """Migrate the store on first use, so that a worker can start while its database is down."""
        if not self._format_checked:
            migrate(self.store)
            self._format_checked = True

    def repertoire_of(self, user_id: str) -> Repertoire:
        known = self.lessons.repertoire(self.classes.teachers(user_id))
        return self.adaptation.adapted(known, user_id)

    def training_items(self) -> list[Labelled]:
        """Return all that may be trained on: what was imported, and what people have confirmed."""
        users = self.accounts.everyone()
        confirmed = [item for user in users for item in self.workouts.training_items(user)]
        return [*self.library.items(), *confirmed]

    def _tf_serving(self) -> ModelServer:
        with needing("production"):
            from serving.tf_serving.client import TfServing
        return TfServing(self.settings.tf_serving, self.model_folder)
