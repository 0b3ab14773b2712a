from apps.friendsourcing.channels import facebook, mail, telegram
from apps.friendsourcing.channels.base import Transport

TRANSPORTS: dict[str, type[Transport]] = {
    transport.name: transport for transport in (mail.Mail, telegram.Telegram, facebook.Facebook)
}
