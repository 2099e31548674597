"""What the product does, apart from how it is asked."""

from fitmotion.imu.labelled import Labelled
from fitmotion.imu.library import Library
from fitmotion.settings import Settings
from server.services.accounts import Accounts
from server.services.actions import Actions
from server.services.classes import Classes
from server.services.passwords import Passwords
from server.services.plans import Plans
from server.services.sign_in import SignIn
from server.services.tokens import Tokens
from server.services.workouts import Workouts
from serving.imu import Repertoire
from serving.lessons import Lessons
from serving.registry import Registry


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = store = settings.open_store()
        self.registry = Registry(store)
        self.library = Library(store)
        self.accounts = Accounts(store)
        self.tokens = Tokens(store, self.accounts)
        self.passwords = Passwords(store)
        self.classes = Classes(store, self.accounts)
        self.sign_in = SignIn(store, settings, self.accounts, self.tokens, self.classes)
        self.lessons = Lessons(store, self.registry)
        self.actions = Actions(store, self.registry, self.lessons, self.classes)
        self.plans = Plans(store)
        self.workouts = Workouts(store, self.repertoire_of)

    def repertoire_of(self, user_id: str) -> Repertoire:
        return self.lessons.repertoire(self.classes.teachers(user_id))

    def training_items(self) -> list[Labelled]:
        """Return all that may be trained on: what was imported, and what people have confirmed."""
        users = self.accounts.everyone()
        confirmed = [item for user in users for item in self.workouts.training_items(user)]
        return [*self.library.items(), *confirmed]
