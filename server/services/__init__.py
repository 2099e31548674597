"""What the product does, apart from how it is asked."""

from fitmotion.imu.labelled import Labelled
from fitmotion.imu.library import Library
from fitmotion.settings import Settings
from server.services.accounts import Accounts
from server.services.sign_in import SignIn
from server.services.tokens import Tokens
from server.services.workouts import Workouts
from serving.registry import Registry


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = store = settings.open_store()
        self.registry = Registry(store)
        self.library = Library(store)
        self.accounts = Accounts(store)
        self.tokens = Tokens(store, self.accounts)
        self.sign_in = SignIn(store, settings, self.accounts, self.tokens)
        self.workouts = Workouts(store, self.registry)

    def training_items(self) -> list[Labelled]:
        """Return all that may be trained on: what was imported, and what people have confirmed."""
        users = self.accounts.everyone()
        confirmed = [item for user in users for item in self.workouts.training_items(user)]
        return [*self.library.items(), *confirmed]
