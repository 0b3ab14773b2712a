from apps.friendsourcing.models.channels import Account, CarerDelivery, Channel, Chat, Message, Receipt
from apps.friendsourcing.models.contributions import Answer, Comment, Note, Reputation, Wait

__all__ = [
    "Account",
    "Answer",
    "CarerDelivery",
    "Channel",
    "Chat",
    "Comment",
    "Message",
    "Note",
    "Receipt",
    "Reputation",
    "Wait",
]
