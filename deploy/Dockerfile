FROM python:3.11-slim
COPY requirements/base.txt /tmp/base.txt
RUN pip install --no-cache-dir -r /tmp/base.txt
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source && rm -r /tmp/source \
 && useradd --system rememberme && install -d -m 0700 -o rememberme /data /backups
USER rememberme
ENV REMEMBERME_DATA_DIR=/data REMEMBERME_BACKUP_DIR=/backups
ENTRYPOINT ["rememberme"]
