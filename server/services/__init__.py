"""What the product does, apart from how it is asked."""

from dataclasses import dataclass
from typing import Self

from fitmotion.imu.labelled import Labelled
from fitmotion.imu.library import Library
from fitmotion.store import Store
from server.services.accounts import Accounts
from server.services.workouts import Workouts
from serving.registry import Registry


@dataclass(frozen=True)
class Services:
    store: Store
    registry: Registry
    accounts: Accounts
    workouts: Workouts
    library: Library

    @classmethod
    def on(cls, store: Store) -> Self:
        registry = Registry(store)
        return cls(store, registry, Accounts(store), Workouts(store, registry), Library(store))

    def training_items(self) -> list[Labelled]:
        """Return all that may be trained on: what was imported, and what people have confirmed."""
        users = self.accounts.everyone()
        confirmed = [item for user in users for item in self.workouts.training_items(user)]
        return [*self.library.items(), *confirmed]
