"""What the product does, apart from how it is asked."""

from dataclasses import dataclass
from typing import Self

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

    @classmethod
    def on(cls, store: Store) -> Self:
        registry = Registry(store)
        return cls(store, registry, Accounts(store), Workouts(store, registry))
