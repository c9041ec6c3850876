CREATE TABLE `page_props` (
  `pp_page` int unsigned NOT NULL,
  `pp_propname` varbinary(60) NOT NULL,
  `pp_value` blob NOT NULL,
  `pp_sortkey` float DEFAULT NULL
);
INSERT INTO `page_props` VALUES
(1,'wikibase_item','Q525',NULL),
(2,'wikibase_item','Q2',NULL),
(3,'wikibase_item','Q405',NULL),
(4,'wikibase_item','Q111',NULL);
-- Dump completed
