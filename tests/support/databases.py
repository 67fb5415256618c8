"""Runs queries in a real database. Reads {engine, address, jobs} as JSON, and prints each job's answer.

A job has a `query`, and the `names`, SQL `types` and `rows` of the table that it reads. Each session is in a
zone that is not UTC.
"""

import json
import sys
import time

ZONE = "Asia/Kolkata"


def text_of(cell):
    return cell if cell is None or isinstance(cell, str) else json.dumps(cell)


def quote(name, mark):
    return mark + name.replace(mark, mark + mark) + mark


class Database:
    mark = '"'

    def run(self, query):
        self.cursor.execute(query)
        if self.cursor.description:
            return [it[0] for it in self.cursor.description], self.cursor.fetchall()

    def load(self, table, names, types, rows):
        table = quote(table, self.mark)
        columns = ", ".join(f"{quote(name, self.mark)} {kind}" for name, kind in zip(names, types))
        self.run(f"DROP TABLE IF EXISTS {table}")
        self.run(f"CREATE TABLE {table} ({columns})")
        self.insert(table, types, rows)

    def insert(self, table, types, rows):
        cells = [["NULL" if it is None else quote(text_of(it), "'") for it in row] for row in rows]
        self.run(f"INSERT INTO {table} VALUES " + ", ".join(f"({', '.join(row)})" for row in cells))


class DuckDb(Database):
    def __init__(self, _):
        import duckdb

        self.cursor = duckdb.connect()
        self.run(f"SET TimeZone = '{ZONE}'")


class Sqlite(Database):
    def __init__(self, _):
        import sqlite3

        self.cursor = sqlite3.connect(":memory:").cursor()

    def insert(self, table, types, rows):
        self.cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(types))})", rows)


class Postgresql(Database):
    def __init__(self, socket):
        import pg8000.dbapi

        connection = pg8000.dbapi.connect("postgres", unix_sock=socket)
        connection.autocommit = True
        self.cursor = connection.cursor()
        self.run(f"SET TimeZone = '{ZONE}'")


class Mysql(Database):
    mark = "`"

    def __init__(self, socket):
        import pymysql

        self.cursor = pymysql.connect(user="root", unix_socket=socket, autocommit=True).cursor()
        for query in ["CREATE DATABASE IF NOT EXISTS test", "USE test", "SET time_zone = '+05:30'"]:
            self.run(query)

    def insert(self, table, types, rows):
        self.cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(types))})", rows)


class Spark(Database):
    mark = "`"

    def __init__(self, _):
        from pyspark.sql import SparkSession

        builder = SparkSession.builder.master("local[1]")
        settings = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
        for name, value in {**settings, "sql.session.timeZone": ZONE}.items():
            builder = builder.config(f"spark.{name}", value)
        self.session = builder.getOrCreate()
        self.session.sparkContext.setLogLevel("OFF")

    def run(self, query):
        frame = self.session.sql(query)
        return frame.columns, frame.collect()

    def load(self, table, names, types, rows):
        texts = [list(map(text_of, row)) for row in rows]
        frame = self.session.createDataFrame(texts, ", ".join(f"c{at} string" for at in range(len(names))))
        columns = [frame[at].cast(kind).alias(name) for at, (name, kind) in enumerate(zip(names, types))]
        frame.select(columns).localCheckpoint().createOrReplaceTempView(quote(table, self.mark))


def answer(database, job):
    database.load(job["table"], job["names"], job["types"], job["rows"])
    start = time.perf_counter()
    try:
        names, rows = database.run(job["query"])
    except Exception as error:
        return {"error": str(error)[:600]}
    return {"names": names, "rows": [list(row) for row in rows], "seconds": time.perf_counter() - start}


request = json.load(sys.stdin)
engines = {"duckdb": DuckDb, "sqlite": Sqlite, "postgresql": Postgresql, "mysql": Mysql, "spark": Spark}
database = engines[request["engine"]](request.get("address"))
print("\n" + json.dumps([answer(database, job) for job in request["jobs"]], default=str))
