CREATE TABLE `page_props` (
  `pp_page` int unsigned NOT NULL,
  `pp_propname` varbinary(60) NOT NULL,
  `pp_value` blob NOT NULL,
  `pp_sortkey` float DEFAULT NULL
);
INSERT INTO `page_props` VALUES
(1,'wikibase_item','Q544',NULL),
(2,'wikibase_item','Q525',NULL),
(3,'wikibase_item','Q523',NULL),
(4,'wikibase_item','Q634',NULL),
(5,'wikibase_item','Q308',NULL),
(6,'wikibase_item','Q313',NULL),
(7,'wikibase_item','Q2',NULL),
(8,'wikibase_item','Q111',NULL),
(9,'wikibase_item','Q319',NULL),
(10,'wikibase_item','Q193',NULL),
(11,'wikibase_item','Q324',NULL),
(12,'wikibase_item','Q332',NULL),
(13,'wikibase_item','Q405',NULL),
(31,'wikibase_item','Q11412',NULL),
(33,'wikibase_item','Q556',NULL),
(36,'wikibase_item','Q283',NULL),
(63,'disambiguation','',NULL),
(64,'disambiguation','',NULL);
-- Dump completed
