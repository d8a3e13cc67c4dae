BEGIN TRANSACTION;
CREATE TABLE levels (category TEXT PRIMARY KEY, level INTEGER NOT NULL);
INSERT INTO "levels" VALUES('spoiler',3);
INSERT INTO "levels" VALUES('junk',1);
CREATE TABLE names (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, aliases TEXT NOT NULL);
INSERT INTO "names" VALUES(1,'星野','["小星"]');
CREATE TABLE overrides (
            scope TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, levels TEXT NOT NULL,
            PRIMARY KEY (scope, id));
INSERT INTO "overrides" VALUES('uploader','42','某频道','{"quarrel": 3}');
CREATE TABLE revoked_names (name TEXT PRIMARY KEY);
INSERT INTO "revoked_names" VALUES('an extension');
CREATE TABLE rules (
            id INTEGER PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, type TEXT NOT NULL,
            pattern TEXT NOT NULL, surfaces TEXT NOT NULL, enabled INTEGER NOT NULL, origin TEXT NOT NULL,
            note TEXT NOT NULL, problem TEXT, created REAL NOT NULL, person TEXT, line TEXT);
INSERT INTO "rules" VALUES(1,'block','word','剧透','comment',1,'typed','片尾',NULL,1700000000.0,NULL,NULL);
INSERT INTO "rules" VALUES(2,'block','regex','/^a+$/i','danmaku comment live',0,'imported','',NULL,1700000000.0,NULL,NULL);
INSERT INTO "rules" VALUES(3,'block','sender','1a2b3c4d','danmaku comment live',1,'typed','',NULL,1700000000.0,NULL,NULL);
INSERT INTO "rules" VALUES(4,'allow','user','7','danmaku comment live',1,'typed','',NULL,1700000000.0,NULL,NULL);
INSERT INTO "rules" VALUES(5,'allow','like','笑死我了','danmaku comment live',1,'correction','',NULL,1700000000.0,NULL,NULL);
CREATE TABLE state (enabled INTEGER NOT NULL, revision INTEGER NOT NULL, judge TEXT NOT NULL, comments TEXT NOT NULL DEFAULT 'fold', rules_stamp INTEGER NOT NULL DEFAULT 0, min_author_level INTEGER NOT NULL DEFAULT 0, lost_file TEXT);
INSERT INTO "state" VALUES(0,4,'','remove',-837820722577929361,2,NULL);
CREATE TABLE surface_levels (
            kind TEXT NOT NULL, category TEXT NOT NULL, level INTEGER NOT NULL,
            PRIMARY KEY (kind, category));
INSERT INTO "surface_levels" VALUES('comment','abuse',3);
INSERT INTO "surface_levels" VALUES('live','junk',0);
CREATE TABLE tokens (
            id INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL,
            name TEXT NOT NULL, created REAL NOT NULL, expires REAL, parent INTEGER, own_user_only INTEGER NOT NULL DEFAULT 0, profile TEXT, browser TEXT, last_used REAL);
INSERT INTO "tokens" VALUES(1,'e93a15eab4b9bca2ead5eca86ec5263ba6373e7138828fb81b3778ee85538327','client','a script',1700000000.0,NULL,NULL,0,NULL,NULL,NULL);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('names',1);
INSERT INTO "sqlite_sequence" VALUES('rules',5);
INSERT INTO "sqlite_sequence" VALUES('tokens',2);
COMMIT;
PRAGMA user_version = 5;
